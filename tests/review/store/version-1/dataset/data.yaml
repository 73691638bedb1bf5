val: images
names: [helmet, vest]
