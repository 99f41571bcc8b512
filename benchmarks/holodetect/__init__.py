"""The experiments of the HoloDetect paper, rerun on any pair of a dirty and a clean table."""
