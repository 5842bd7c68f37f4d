/* samestep: deterministic lockstep and rollback. For C99 and C++11. The manual is docs/c.md.
 *
 * Errors
 *   A function that can fail returns a SamestepStatus. No panic leaves the library. A NULL that isn't
 *   allowed is an error; any other pointer must be valid.
 *
 * Structs
 *   Zero a struct, and set its struct_size to its sizeof, also if the library is to fill it in. Zero
 *   is every optional member's default. Later releases add members only at the end, so programs and
 *   libraries of different ages work together. Strings are UTF-8.
 *
 * Who owns what
 *   The library copies all that it is given before the call returns, except that callbacks and their
 *   `user` must stay valid until the session is freed. A session is yours, until samestep_free.
 *   Whatever a result points to is the library's: don't write or free it. Its comment says how long
 *   it is valid, and that ends with samestep_free at the latest. A callback's arguments are valid
 *   until it returns. States, inputs and a notice's data are aligned for any integer.
 *
 * Threads
 *   Any thread may call any function. A session takes one call at a time, and refuses a second with
 *   SAMESTEP_ERROR_BUSY. Sessions are independent, unless their callbacks share something. Callbacks
 *   run only inside your calls, on the calling thread. They may use the maths and other sessions, and
 *   must return: no exception or longjmp may leave them. Recordings and ws:// addresses have threads
 *   of their own, so don't unload the library after using those.
 *
 * This file is made from the library's sources: cargo run -p samestep-c-header >include/samestep.h
 */
