#define _POSIX_C_SOURCE 200809L
#include "terminal.h"

#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { COLUMNS = 63, ROWS = 19 };

static struct termios before;

bool terminal_open(void) {
  if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &before) != 0) return false;
  struct termios raw = before;
  /* Without ISIG, Ctrl-C is a key, and the player leaves politely. */
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
  raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
  if (tcsetattr(STDIN_FILENO, TCSANOW, &raw) != 0) return false;
  printf("\033[2J\033[%d;1H", ROWS + 4);
  return true;
}

void terminal_close(void) { tcsetattr(STDIN_FILENO, TCSANOW, &before); }

char terminal_key(void) {
  char key;
  return read(STDIN_FILENO, &key, 1) == 1 ? key : 0;
}

static int cell(SamestepFx x, SamestepFx half, int cells) {
  int index = (int)(((int64_t)x + half) * cells / (2 * (int64_t)half));
  return index < 0 ? 0 : index >= cells ? cells - 1 : index;
}

void terminal_draw(const Pong *pong) {
  char court[ROWS][COLUMNS];
  memset(court, ' ', sizeof court);
  for (int row = 0; row < ROWS; row += 2) court[row][COLUMNS / 2] = ':';
  for (int seat = 0; seat < 2; seat++) {
    int top = cell(pong->paddles[seat] - HALF_PADDLE, HALF_HEIGHT, ROWS);
    int bottom = cell(pong->paddles[seat] + HALF_PADDLE, HALF_HEIGHT, ROWS);
    for (int row = top; row <= bottom; row++) court[row][seat * (COLUMNS - 1)] = '#';
  }
  court[cell(pong->ball.y, HALF_HEIGHT, ROWS)][cell(pong->ball.x, HALF_WIDTH, COLUMNS)] = 'O';
  /* The cursor is put back, so that messages go on below the court. */
  printf("\0337\033[H%*d : %-2d\n", COLUMNS / 2 - 1, (int)pong->scores[0], (int)pong->scores[1]);
  for (int row = 0; row < ROWS; row++) printf("%.*s\n", COLUMNS, court[row]);
  printf("w: up   s: down   space: stop   q: leave\0338");
}

uint64_t clock_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void wait_a_frame(void) {
  struct timespec frame = {0, 10 * 1000 * 1000};
  nanosleep(&frame, NULL);
}
