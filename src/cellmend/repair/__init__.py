"""What a wrong cell should have been, and why."""
