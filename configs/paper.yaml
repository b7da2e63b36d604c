# The figures of Kedia, Mantha et al. (2021) and of Camargo de Souza et al. (2018). It needs a GPU.
format: 1
plugin_profile: paper
encoder: google-bert/bert-base-uncased
pretraining:
  steps: 200000
  epochs: null
  rate: 2.0e-5
  dropout: true
  max_tokens: 128
  mask_share: 0.15
  max_masked: 20
  examples_per_batch: 32  # the paper does not say
  validate_every: 2000
  max_held_out: 2000
folds: 3
systems:
  # Sizes, optimizer and lengths are those of See et al., whose code the paper used. It gives no number of steps for these.
  ptrnet-coverage: &recurrent
    training: {epochs: null, steps: 3000, examples_per_batch: 16, validate_every: 500, keep: best, clip_gradients: 2.0, optimizer: adagrad}
    search: {beam: 4, ranking: mean, min_length: 5, max_length: 35}
    rate: 0.15
    max_words: 50
  seq2seq: &from_scratch
    <<: *recurrent
    training: {epochs: null, steps: 35000, examples_per_batch: 16, validate_every: 2000, keep: best, clip_gradients: 2.0, optimizer: adagrad}
    size: {embedding: 128, width: 256, dropout: 0}
    vocabulary: 50000
    fewest_uses: 2  # ours: with every word known, nothing would teach it what to do with an unknown one
  ptrnet: *from_scratch
  ebert: &ebert
    # The paper does not say whether its 256 counts titles or tokens. Here it is titles.
    training: &training {epochs: null, steps: 35000, examples_per_batch: 256, validate_every: 2000, keep: best, clip_gradients: null}
    decoder: {layers: 8, width: 768, heads: 8, feed_forward: 2048, dropout: 0.2}
    search: &search {beam: 5, alpha: 0.95, min_length: 4, max_length: 50}
    encoder_base: 2.0e-4
    encoder_warmup: 2000
    decoder_base: 0.1
    decoder_warmup: 10000
    label_smoothing: 0.1
  bert: {<<: *ebert, encoder_base: 2.0e-3, encoder_warmup: 20000, decoder_base: 0.2, decoder_warmup: 10000}
  transformer:
    training: *training
    encoder: {layers: 6, width: 512, heads: 8, feed_forward: 2048, dropout: 0.1}
    decoder: {layers: 8, width: 768, heads: 8, feed_forward: 2048, dropout: 0.1}
    search: *search
    base: 0.05
    warmup: 8000
    label_smoothing: 0.1
  stack: &stack {beam: 3}
  stack-rescored: *stack
  ebert-pointer:
    encoder_layers: null
    encoder_feed_forward: null
    decoder: {layers: 2, width: 256, feed_forward: 768}
    student: null  # its size was chosen for the default encoder
    decoder_rate: 1.0e-3
    encoder_rate: 5.0e-5  # the usual rate for BERT-base; not tuned
  ebert-judge:
    encoder_rate: 5.0e-5
  ebert-fusion:
    encoder_rate: 5.0e-5
  rf-bow: &forest {trials: 600}
  rf-features: *forest
  rf-bow-features: *forest
  bilstm: &bilstm {trials: 300}
  bilstm-features: *bilstm
