"""DeepRepair (Bhat, Chockalingam and Manjunath): a recurrent detector, and repairs drawn from embeddings."""
