/* The keys, the screen and the clock of a POSIX terminal. */
#pragma once

#include "rules.h"

/* Returns false if there is no terminal, and then only the clock may be used. */
bool terminal_open(void);
void terminal_close(void);
/* The next key that was pressed, or 0. */
char terminal_key(void);
void terminal_draw(const Pong *pong);

uint64_t clock_us(void);
void wait_a_frame(void);
