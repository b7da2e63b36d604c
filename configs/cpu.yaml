# Real data on a laptop: every system, on a small encoder. These are the components' own defaults.
format: 1
