// Two ranks call MPI from a global's constructor and destructor, a template, a lambda on another
// thread, and a destructor that an exception runs.
#include <mpi.h>

#include <stdexcept>
#include <thread>
#include <vector>

namespace
{
struct World {
	int rank = 0;

	World() noexcept
	{
		int provided = 0;

		MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
		MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	}
	~World()
	{
		MPI_Finalize();
	}
} const world;

template <typename Element> class Transfer
{
	std::vector<Element> data = std::vector<Element>(3);
	MPI_Request request = MPI_REQUEST_NULL;

      public:
	explicit Transfer(int tag)
	{
		const int bytes = static_cast<int>(data.size() * sizeof(Element));

		if (world.rank == 0)
			MPI_Isend(data.data(), bytes, MPI_BYTE, 1, tag, MPI_COMM_WORLD, &request);
		else
			MPI_Irecv(data.data(), bytes, MPI_BYTE, 0, tag, MPI_COMM_WORLD, &request);
	}
	~Transfer()
	{
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
};
} // namespace

int main()
{
	std::thread([] { const Transfer<char> transfer(1); }).join();
	try {
		const Transfer<double> transfer(2);

		throw std::runtime_error("unwinds through the wait");
	} catch (const std::runtime_error &) {
		MPI_Barrier(MPI_COMM_WORLD);
	}
}
