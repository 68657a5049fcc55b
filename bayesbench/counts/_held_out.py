"""What the leave-one-out kernels share."""

# A count above this holds more than the row left out; the margin absorbs rounding in its sum.
ALONE = 1 + 1e-9
