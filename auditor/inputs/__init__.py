"""Reading the table and the model."""
