// Snakes and Ladders
// Task 4: a championship table that adds up the wins over several games
#include <cstdlib>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

const int MAX_PLAYERS = 4;
const int CELL_WIDTH = 11;

struct Link
{
    int start;
    int end;
};

struct Player
{
    string name;
    int square = 1;
    int wins = 0;
};

int askInRange(string question, int smallest, int biggest)
{
    int answer = 0;
    cout << question;
    while (!(cin >> answer) || answer < smallest || answer > biggest)
    {
        if (cin.eof())
            exit(0);
        cin.clear();
        cin.ignore(1000, '\n');
        cout << "Oops, that is not allowed. " << question;
    }
    cin.ignore(1000, '\n');
    return answer;
}

bool clashes(const vector<Link> &links, int square)
{
    for (const Link &link : links)
        if (link.start == square || link.end == square)
            return true;
    return false;
}

void addLinks(vector<Link> &links, int size, int howMany, bool goingUp)
{
    for (int i = 0; i < howMany; i++)
    {
        int low, high;
        do
        {
            int lowRow = rand() % (size - 1);
            int highRow = min(size - 1, lowRow + 1 + rand() % 4);
            low = lowRow * size + 1 + rand() % size;
            high = highRow * size + 1 + rand() % size;
        } while (low == 1 || high == size * size || clashes(links, low) || clashes(links, high));
        links.push_back(goingUp ? Link{low, high} : Link{high, low});
    }
}

string cellText(int square, const vector<Link> &links, const vector<Player> &players)
{
    string text;
    for (size_t i = 0; i < players.size(); i++)
        if (players[i].square == square)
            text += (text.empty() ? "P" : "&P") + to_string(i + 1);
    if (!text.empty())
        return text;
    text = to_string(square);
    for (const Link &link : links)
        if (link.start == square)
            text += (link.end < square ? " S:" : " L:") + to_string(link.end);
    return text;
}

void showGrid(int size, const vector<Link> &links, const vector<Player> &players)
{
    string border = "+";
    for (int col = 0; col < size; col++)
        border += string(CELL_WIDTH, '-') + "+";
    cout << border << endl;
    for (int row = size; row >= 1; row--)
    {
        cout << "|";
        for (int col = 0; col < size; col++)
        {
            int square = row % 2 == 0 ? row * size - col : (row - 1) * size + col + 1;
            string text = cellText(square, links, players);
            int spare = CELL_WIDTH - text.size();
            cout << string(spare / 2, ' ') << text << string(spare - spare / 2, ' ') << "|";
        }
        cout << endl << border << endl;
    }
}

void slideOrClimb(Player &player, const vector<Link> &links)
{
    for (const Link &link : links)
    {
        if (link.start != player.square)
            continue;
        if (link.end < link.start)
            cout << "Oh no! You have landed on a snake and fallen back from square " << link.start << " to square " << link.end << endl;
        else
            cout << "Hooray! You have landed on a ladder and climbed from square " << link.start << " up to square " << link.end << "!" << endl;
        player.square = link.end;
        break;
    }
}

bool rollFor(Player &player, int finish, const vector<Link> &links)
{
    cout << player.name << ", it is your go. Press Enter to roll." << endl;
    cin.ignore(1000, '\n');
    bool nearFinish = finish - player.square <= 6;
    int diceA = rand() % 6 + 1;
    int diceB = nearFinish ? 0 : rand() % 6 + 1;
    if (nearFinish)
        cout << player.name << " got " << diceA << " with a single die." << endl;
    else
        cout << player.name << " got " << diceA + diceB << " (" << diceA << " & " << diceB << ")." << endl;
    if (player.square + diceA + diceB <= finish)
        player.square += diceA + diceB;
    slideOrClimb(player, links);
    cout << player.name << " is now at square " << player.square << "." << endl;
    return diceA == 6 && diceB == 6;
}

void playMatch(vector<Player> &players, int size, const vector<Link> &links)
{
    size_t turn = 0;
    for (Player &player : players)
        player.square = 1;
    showGrid(size, links, players);
    while (true)
    {
        bool doubleSix = rollFor(players[turn], size * size, links);
        showGrid(size, links, players);
        if (players[turn].square == size * size)
            break;
        if (doubleSix)
            cout << "A double six means one more go!" << endl;
        else
            turn = (turn + 1) % players.size();
    }
    players[turn].wins++;
    cout << players[turn].name << " has won the game!" << endl << "Championship table" << endl;
    for (const Player &player : players)
        cout << left << setw(16) << player.name << player.wins << endl;
}

int main()
{
    srand(time(nullptr));
    cout << "Let's play Snakes and Ladders!" << endl;
    vector<Player> players(askInRange("How many players will there be (2-4)? ", 2, MAX_PLAYERS));
    for (size_t i = 0; i < players.size(); i++)
    {
        cout << "Enter a name for P" << i + 1 << ": ";
        getline(cin, players[i].name);
        if (players[i].name.empty())
            players[i].name = "Player " + to_string(i + 1);
    }
    cout << "Available boards:" << endl << "  1. 8 by 8" << endl << "  2. 10 by 10" << endl << "  3. 12 by 12" << endl;
    int size = 6 + 2 * askInRange("Pick one: ", 1, 3);
    int snakes = askInRange("How many snakes should there be (1-8)? ", 1, 8);
    int ladders = askInRange("And how many ladders (1-8)? ", 1, 8);
    string reply;
    do
    {
        vector<Link> links;
        addLinks(links, size, snakes, false);
        addLinks(links, size, ladders, true);
        playMatch(players, size, links);
        cout << "Would you like a rematch on a new board? (yes/no): ";
    } while (getline(cin, reply) && (reply[0] == 'y' || reply[0] == 'Y'));
    cout << "Thanks for playing." << endl;
    return 0;
}
