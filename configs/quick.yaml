# The first run: every stage, with the systems that learn something in a few minutes on two cores.
format: 1
train:
  voice: [rules, ebert-pointer]
pretraining: {head_steps: 60, steps: 20, max_tokens: 64, max_held_out: 128}
systems:
  ebert-pointer:
    training: {epochs: 4, steps: 400, examples_per_batch: 16, validate_every: 100}
  ebert:
    training: {steps: 400}
