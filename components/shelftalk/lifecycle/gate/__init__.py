"""Who is champion: the rules that a review must pass, promotion, rollback and their history."""
