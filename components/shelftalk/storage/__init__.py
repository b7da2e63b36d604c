"""What a team shares in place of one folder: S3 and PostgreSQL."""
