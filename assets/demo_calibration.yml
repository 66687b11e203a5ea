%YAML:1.0
---
# The demo's cameras: barrel distortion, and a right eye that is pitched 1.3 degrees, turned 0.7
# and rolled 1.5. The scene is traced through these very numbers.
unit: m
image_width: 960
image_height: 600
M1: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 640.0, 0.0, 484.0,
           0.0, 640.0, 297.0,
           0.0, 0.0, 1.0 ]
D1: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -0.3, 0.09, 0.0006, -0.0004, 0.0 ]
M2: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 646.0, 0.0, 473.0,
           0.0, 646.0, 305.0,
           0.0, 0.0, 1.0 ]
D2: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -0.29, 0.085, -0.0005, 0.0007, 0.0 ]
R: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 0.999582721063, -0.026312636409, -0.011917588579,
           0.026035465728, 0.999399971164, -0.022844083754,
           0.012511525752, 0.02252427143, 0.999668004349 ]
T: !!opencv-matrix
   rows: 3
   cols: 1
   dt: d
   data: [ -0.119911696303, -0.004100811775, -0.002523575366 ]
