# The first run: every stage, with the systems that learn something in a few minutes on two cores.
format: 1
plugin_profile: quick
train:
  voice: [rules, ebert-pointer]
  quality: [majority, rf-bow-features, ebert-judge]
  product: [consensus, slot-values, most-frequent, stack, select, ebert-fusion]
# Titles help a training as short as this one, and not a full one.
pretraining: {titles: true, steps: 150, max_tokens: 64, max_held_out: 128}
synthetic_products: 400
systems:
  ebert-pointer:
    training: {epochs: 4, steps: 400, examples_per_batch: 16, validate_every: 100}
    student: null  # it needs a longer training
  rf-bow: &few_trials {trials: 4}
  rf-features: *few_trials
  rf-bow-features: *few_trials
  bilstm: *few_trials
  bilstm-features: *few_trials
  ebert-judge:
    training: {steps: 120, examples_per_batch: 16}
  ebert-fusion:
    training: {steps: 120, examples_per_batch: 16}
