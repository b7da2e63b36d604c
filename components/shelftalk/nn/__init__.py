"""Neural networks, and what trains, decodes and exports them. Nothing here knows a task."""
