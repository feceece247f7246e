package dev.bridle.store;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.config.StoreSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.schema.Ids;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** Empty databases of both kinds. PostgreSQL tests are skipped unless BRIDLE_TEST_POSTGRES_URL names a server. */
public enum TestDatabases {
    SQLITE,
    POSTGRES;

    public Database open(Path folder) {
        return Database.open(TestSettings.of(StoreSettings.class, settings(folder)));
    }

    public Map<String, String> settings(Path folder) {
        return this == SQLITE
                ? Map.of("bridle.data-dir", folder.toString())
                : Map.of("bridle.data-dir", folder.toString(), "bridle.database.url", freshSchema());
    }

    private static String freshSchema() {
        String url = System.getenv("BRIDLE_TEST_POSTGRES_URL");
        assumeTrue(url != null, "BRIDLE_TEST_POSTGRES_URL is not set");
        String schema = Ids.random("test");
        try (var connection = DriverManager.getConnection(url);
                var statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + schema);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    }
}
