"""What a user enters, and its undo history."""
