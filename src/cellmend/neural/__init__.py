"""The two neural models, HoloDetect and DeepRepair. Their networks need the `neural` extra."""
