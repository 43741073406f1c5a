#include "server/store/postgres/rulings.hpp"

#include <utility>

#include "common/protocol/wire.hpp"

namespace tautline::store::postgres {

void add_ruling(Connection& connection, const v1::Ruling& ruling) {
    // The counter's lock makes them commit in the order of their numbers, so a reader passes over none.
    connection.run(Statement(R"(
        WITH counted AS (UPDATE tautline.setup SET last_ruling = last_ruling + 1 RETURNING last_ruling),
        forgotten AS (DELETE FROM tautline.rulings WHERE number <= (SELECT last_ruling FROM counted) - $2::bigint)
        INSERT INTO tautline.rulings (number, bytes) SELECT last_ruling, $1::bytea FROM counted)",
                             ruling.SerializeAsString(), max_kept_rulings));
}

std::vector<StoredRuling> read_rulings(Connection& connection, std::int64_t after) {
    const Rows rows =
        connection.run(Statement("SELECT number, (extract(epoch FROM clock_timestamp() - made) * 1000)::bigint, bytes "
                                 "FROM tautline.rulings WHERE number > $1::bigint ORDER BY number",
                                 after));
    std::vector<StoredRuling> rulings;
    for (int row = 0; row < rows.size(); ++row) {
        StoredRuling stored{rows.number(row, 0), Clock::now() - std::chrono::milliseconds(rows.number(row, 1))};
        if (!parse(rows.bytes(row, 2), stored.ruling)) stored.ruling.Clear();
        rulings.push_back(std::move(stored));
    }
    return rulings;
}

}  // namespace tautline::store::postgres
