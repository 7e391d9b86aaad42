/* The eight views of a picture, as bits. */
#pragma once

/* A view swaps the axes, and then reverses x, y, both or neither. */
enum { REVERSES_X = 1, REVERSES_Y = 2, SWAPS = 4 };
