// Prints and compares any value of C++11 or later. Library types are known by their members, so that
// no header brings in names that could clash with the student's.

#include <cxxabi.h>
#include <exception>
#include <iosfwd>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace ttygrade {

// Of several overloads that fit, the one with the highest rank is taken.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
typedef Rank<12> Best;
template <bool holds, class T = void> using If = typename std::enable_if<holds, T>::type;
struct NeverThrown {};

template <class T> void show(const T &value, long count = -1);

template <class Iterator> void show_all(Iterator at, Iterator end, const char *brackets) {
    TTYGRADE_SAY("%c", brackets[0]);
    for (const char *gap = ""; at != end; ++at, gap = ", ") {
        TTYGRADE_SAY("%s", gap);
        ttygrade::show(*at);
    }
    TTYGRADE_SAY("%c", brackets[1]);
}

template <class T> void show_at(const T *first, long count, unsigned long room) {
    if (room && (count < 0 || count > (long)room)) count = room;
    if (first && count >= 0) ttygrade::show_all(first, first + count, "[]");
    else ttygrade_show_address(first);
}
inline void show_at(const char *first, long count, unsigned long room) {
    if (count < 0) ttygrade_show_string(first, room);
    else show_at<char>(first, count, room);
}
inline void show_at(const void *address, long, unsigned long) { ttygrade_show_address(address); }

template <unsigned N, class T> If<N == std::tuple_size<T>::value> show_tuple(const T &) {}
template <unsigned N, class T> If<(N < std::tuple_size<T>::value)> show_tuple(const T &tuple) {
    using std::get;
    TTYGRADE_SAY("%s", N ? ", " : "");
    ttygrade::show(get<N>(tuple));
    show_tuple<N + 1>(tuple);
}

template <class T> const char *brackets(const T &, typename T::hasher *) { return "{}"; }
template <class T> const char *brackets(const T &, ...) { return "[]"; }

template <class T> If<std::is_same<T, bool>::value> show_as(const T &value, long, Rank<12>) {
    TTYGRADE_SAY(value ? "true" : "false");
}
template <class T> If<std::is_same<T, char>::value> show_as(const T &value, long, Rank<12>) {
    ttygrade_show_character(value);
}
template <class T> If<std::is_same<T, decltype(nullptr)>::value> show_as(const T &, long, Rank<12>) {
    ttygrade_show_address(nullptr);
}
template <class T> If<std::is_floating_point<T>::value> show_as(const T &value, long, Rank<11>) {
    ttygrade_show_decimal(value, sizeof value == sizeof(float));
}
template <class T> If<std::is_integral<T>::value || std::is_enum<T>::value> show_as(const T &value, long, Rank<11>) {
    TTYGRADE_SAY(std::is_unsigned<T>::value ? "%llu" : "%lld", static_cast<long long>(value));
}
template <class T> If<std::is_array<T>::value> show_as(const T &array, long count, Rank<11>) {
    ttygrade::show_at(&array[0], count, std::extent<T>::value);
}
template <class T> If<std::is_pointer<T>::value> show_as(const T &pointer, long count, Rank<11>) {
    ttygrade::show_at(pointer, count, 0);
}
template <class T> If<std::is_same<typename T::traits_type::char_type, char>::value && sizeof(T::npos)>
show_as(const T &text, long, Rank<10>) {
    ttygrade_show_quoted('"', text.data(), text.size());
}
template <class T> auto show_as(const T &maybe, long, Rank<9>) -> decltype(void(maybe.has_value()), void(*maybe)) {
    if (maybe.has_value()) ttygrade::show(*maybe);
    else TTYGRADE_SAY("nullopt");
}
template <class T> auto show_as(const T &owner, long count, Rank<8>) -> If<sizeof(typename T::element_type *) != 0,
                                                                       decltype(void(owner.get()))> {
    ttygrade::show(owner.get(), count);
}
template <class T> auto show_as(const T &all, long, Rank<7>) -> decltype(void(all.begin() != all.end())) {
    ttygrade::show_all(all.begin(), all.end(), ttygrade::brackets(all, nullptr));
}
template <class T> If<(std::tuple_size<T>::value > 0)> show_as(const T &tuple, long, Rank<6>) {
    TTYGRADE_SAY("[");
    show_tuple<0>(tuple);
    TTYGRADE_SAY("]");
}
// The driver declares `ttygrade_fields` for the program's own structs.
template <class T> auto show_as(const T &object, long, Rank<5>) -> decltype(ttygrade_fields(object, Best())) {
    ttygrade_fields(object, Best());
}
// The driver includes <sstream> where the program has an `operator<<`.
template <class T, class Stream = std::ostringstream>
auto show_as(const T &object, long, Rank<4>) -> decltype(void(sizeof(Stream)), void(std::declval<Stream &>() << object)) {
    Stream stream;
    stream << object;
    TTYGRADE_SAY("?");
    ttygrade::show(stream.str());
}
template <class T> void show_as(const T &, long, Rank<0>) { TTYGRADE_SAY("?"); }

template <class T> void show(const T &value, long count) { show_as(value, count, Best()); }

// What the program's own `==` says of two objects: 1, 0, or -1 where it has none.
template <class A, class B> int own_equality(const A &, const B &, Rank<0>) { return -1; }
template <class A, class B>
auto own_equality(const A &a, const B &b, Rank<1>) -> If<std::is_class<A>::value, decltype(int(bool(a == b)))> {
    return bool(a == b);
}
// The library's `==` on these does not compile unless their contents have one.
template <class A, class B> auto own_equality(const A &a, const B &, Rank<2>) -> decltype(int(a.has_value())) { return -1; }
template <class A, class B> If<(std::tuple_size<A>::value > 0), int> own_equality(const A &, const B &, Rank<2>) { return -1; }
template <class A, class B>
auto own_equality(const A &a, const B &b, Rank<3>) -> decltype(int(a.begin() != a.end()) + int(b.begin() != b.end())) {
    auto other = b.begin();
    for (auto one = a.begin(); one != a.end(); ++one, ++other) {
        int verdict = other != b.end() ? own_equality(*one, *other, Best()) : 0;
        if (verdict != 1) return verdict;
    }
    return !(other != b.end());
}

// It follows a comma, which then shows the value before it, unless that is void.
struct Sink {
    int probe;
    long count;
    bool *is_shown;
};
template <class T> void operator,(const T &value, Sink sink) {
    ttygrade_line("got", sink.probe);
    ttygrade::show(value, sink.count);
    *sink.is_shown = true;
}

template <class T, class Make> void both(int probe, const T &value, Make make_wanted) {
    ttygrade_line("got", probe);
    ttygrade::show(value);
    TTYGRADE_SAY("\n");
    const auto &wanted = make_wanted();
    ttygrade_line("want", probe);
    ttygrade::show(wanted);
    TTYGRADE_SAY("\nsame %d %d\n", probe, own_equality(value, wanted, Best()));
}

inline void threw(bool is_wanted) {
    int status = 0;
    char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), nullptr, nullptr, &status);
    TTYGRADE_SAY("\n");
    ttygrade_line("threw", is_wanted);
    TTYGRADE_SAY("%s", name ? name : "an exception");
    __builtin_free(name);
    try {
        throw;
    } catch (const std::exception &error) {
        TTYGRADE_SAY(", with ");
        ttygrade_show_string(error.what(), 0);
    } catch (...) {
    }
    TTYGRADE_SAY("\n");
}

}  // namespace ttygrade

#define TTYGRADE_SHOW(count, value) ttygrade::show(value, count)
#define TTYGRADE_GOT(probe, count, call)                                 \
    {                                                                    \
        bool ttygrade_shown = false;                                     \
        (void)(call, ttygrade::Sink{probe, count, &ttygrade_shown});     \
        if (!ttygrade_shown) ttygrade_line("got", probe);                \
        TTYGRADE_SAY(ttygrade_shown ? "\n" : "()\n");                    \
    }
#define TTYGRADE_BOTH(probe, value, wanted) ttygrade::both(probe, value, [&] { return wanted; });
#define TTYGRADE_KEEP(call) auto ttygrade_result = call;

#define TTYGRADE_DECLARE(name, type) \
    typedef type ttygrade_##name;    \
    namespace ttygrade { void ttygrade_fields(const ttygrade_##name &, Best); }
#define TTYGRADE_STRUCT(name, all) \
    void ttygrade::ttygrade_fields(const ttygrade_##name &ttygrade_object, Best) { all TTYGRADE_SAY("]"); }
#define TTYGRADE_FIELD(before, field) { TTYGRADE_SAY(before); ttygrade::show(ttygrade_object.field); }

#define TTYGRADE_TRY try
#define TTYGRADE_CATCH(...) \
    catch (__VA_ARGS__ const &) { ttygrade::threw(true); } catch (...) { ttygrade::threw(false); }
