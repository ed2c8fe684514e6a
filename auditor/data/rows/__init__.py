"""The rows that a review is about: `data.where` chooses them, and `data.join` adds to them."""
