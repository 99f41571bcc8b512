"""Train the prior that ships in the package: `python -m training CORPUS`."""
