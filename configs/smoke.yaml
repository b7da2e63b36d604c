# For tests: every system, tiny, a few steps, on the same code path.
format: 1
plugin_profile: smoke
encoder: google/bert_uncased_L-2_H-128_A-2
pretraining: {head_steps: 2, steps: 3, examples_per_batch: 4, max_tokens: 32, max_held_out: 8}
hardware: {precision: 32-true}  # the same on every machine
synthetic_products: 60
bundled_products: 64
refuse_collapsed: false  # a few steps teach nothing
systems:
  ptrnet-coverage: &brief
    training: {steps: 4, examples_per_batch: 8, validate_every: 2}
    search: {beam: 2, max_length: 8}
  seq2seq: &recurrent {<<: *brief, size: {embedding: 16, width: 16}}
  ptrnet: *recurrent
  bert: &summarizer {<<: *brief, decoder: &tiny {layers: 1, width: 32, heads: 2, feed_forward: 32}}
  ebert: *summarizer
  transformer: {<<: *summarizer, encoder: *tiny}
  ebert-fusion: &pointer
    training: {steps: 4, examples_per_batch: 8, validate_every: 2}
    decoder: *tiny
    search: {beam: 2, max_length: 16}
  ebert-pointer: {<<: *pointer, student: {encoder_layers: 1, decoder: *tiny}}
  rf-bow: &forest {trials: 2, trees: 5}
  rf-features: *forest
  rf-bow-features: *forest
  bilstm: &bilstm
    trials: 2
    training: {steps: 4, examples_per_batch: 8, validate_every: 2}
  bilstm-features: *bilstm
  ebert-judge:
    training: {steps: 4, examples_per_batch: 8, validate_every: 2}
