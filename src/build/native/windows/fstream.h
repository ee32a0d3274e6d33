/* Stands in for the <fstream.h> of compilers from before the standard. */
#pragma GCC system_header

#include <fstream>
#include <iostream>
using namespace std;

/* A file that is opened for reading is never created. */
#define nocreate in
