// The header from C++, in a static initialiser and while an exception unwinds.
#include <weft/weft.h>

namespace
{
struct Scope {
	weft_region_t region;

	explicit Scope(const char *name) noexcept : region(weft_region(name))
	{
		weft_enter(region);
	}
	~Scope()
	{
		weft_leave(region);
	}
};

Scope whole("program");
} // namespace

int main()
{
	try {
		Scope scope("thrown");
		throw 1;
	} catch (int) {
		Scope scope("caught");
	}
}
