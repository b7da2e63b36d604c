"""A command imports only its own module. So commands share a module only if they need the same libraries."""
