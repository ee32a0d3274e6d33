#pragma once

const int LAST = 39;

enum class Landing { Plain, Chute, Ladder };

char square_symbol(int square);
Landing has_chute_or_ladder(int square, int *leads_to);
void move(int &square, int roll);
