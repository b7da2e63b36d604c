"""A voice title as SSML, the markup that speech engines read."""
