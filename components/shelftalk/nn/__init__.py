"""What neural systems share: the encoder, the decoder, the Lightning module and one search loop."""
