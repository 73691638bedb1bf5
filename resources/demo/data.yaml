# Synthetic circuit boards
train: train/images
val: images
names:
  0: chip
  1: connector
  2: capacitor
  3: resistor
  4: diode
  5: LED
