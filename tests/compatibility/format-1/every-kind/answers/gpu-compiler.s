ld r1, y
ld r2, d
mul r3, r1, 3
ld r4, b
add r3, r3, r2
mul r2, r4, r2
ld r4, h
sd r3, u
sub r3, 2, r3
add r2, r2, r4
sub r1, r3, r1
sd r2, a
sd r1, v
