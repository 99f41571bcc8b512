"""HoloDetect (Heidari, McGrath, Ilyas and Rekatsinas, 2019): few-shot error detection by data augmentation."""
