"""The Lightning module, and the batches, schedules, checkpoints and processes around it."""
