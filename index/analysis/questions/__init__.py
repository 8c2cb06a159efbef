"""The ready-made questions: their SQL, and running them."""
