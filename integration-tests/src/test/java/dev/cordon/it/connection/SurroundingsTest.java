package dev.cordon.it.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.WorkQueue;
import dev.cordon.it.support.OpaqueDataSources;
import dev.cordon.it.support.PoolLibrary;
import dev.cordon.it.support.Psql;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.net.URLEncoder;
import java.sql.Connection;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Runs the {@link WholeApiCheck}, from the install on, under unusual but valid settings. Each run combines several. */
@Isolated("It changes the JVM's default locale and zone")
class SurroundingsTest {
    private final TestDatabase database = TestDatabase.shared();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();

    record Surroundings(
            String name,
            PoolLibrary pool,
            boolean autoCommit,
            String locale,
            String jvmZone,
            String sessionZone,
            String isolation,
            String driverOptions,
            List<String> serverSettings,
            Build build) {
        @Override
        public String toString() {
            return name;
        }
    }

    interface Build {
        PostgresQueue.Builder from(DataSource pool, String url);
    }

    static List<Surroundings> surroundings() {
        return List.of(
                new Surroundings(
                        "HikariCP and the simple protocol",
                        PoolLibrary.HIKARI,
                        false,
                        "fa-IR",
                        "Asia/Tehran",
                        "America/St_Johns",
                        "serializable",
                        "preferQueryMode=simple&defaultRowFetchSize=1&currentSchema=pg_catalog",
                        List.of("IntervalStyle=sql_standard", "bytea_output=escape"),
                        onPool(pool -> pool)),
                new Surroundings(
                        "Agroal and forced binary transfer",
                        PoolLibrary.AGROAL,
                        true,
                        "ar-SA",
                        "Pacific/Kiritimati",
                        "Pacific/Pago_Pago",
                        "repeatable read",
                        "prepareThreshold=-1&autosave=always&cleanupSavepoints=true&readOnlyMode=always",
                        List.of("IntervalStyle=iso_8601", "search_path=", "extra_float_digits=-3"),
                        onPool(pool -> pool)),
                new Surroundings(
                        "DBCP behind Spring's proxy, and untyped strings",
                        PoolLibrary.DBCP,
                        false,
                        "tr-TR",
                        "Australia/Lord_Howe",
                        "Europe/Istanbul",
                        "read committed",
                        "stringtype=unspecified&prepareThreshold=0&reWriteBatchedInserts=true&autosave=conservative",
                        List.of("IntervalStyle=postgres_verbose", "plan_cache_mode=force_generic_plan"),
                        onPool(TransactionAwareDataSourceProxy::new)),
                new Surroundings(
                        "Tomcat's pool and text transfer",
                        PoolLibrary.TOMCAT,
                        false,
                        "th-TH-u-ca-buddhist-nu-thai",
                        "Asia/Kathmandu",
                        "Africa/Monrovia",
                        "repeatable read",
                        "preferQueryMode=extendedForPrepared&binaryTransfer=false&defaultRowFetchSize=2&readOnlyMode=ignore",
                        List.of(
                                "bytea_output=escape",
                                "standard_conforming_strings=off",
                                "quote_all_identifiers=on",
                                "transform_null_equals=on"),
                        onPool(pool -> pool)),
                new Surroundings(
                        "a pool that hides the driver",
                        PoolLibrary.HIKARI,
                        false,
                        "ja-JP-u-ca-japanese",
                        "America/Sao_Paulo",
                        "UTC",
                        "serializable",
                        "prepareThreshold=1&defaultRowFetchSize=1",
                        List.of("default_transaction_deferrable=on"),
                        onPool(OpaqueDataSources::hidingTheDriver)),
                new Surroundings(
                        "Cordon's own pool, declared to be behind a pooler",
                        PoolLibrary.HIKARI,
                        true,
                        "de-DE",
                        "Europe/Berlin",
                        "Europe/Berlin",
                        "read uncommitted",
                        "preferQueryMode=extendedCacheEverything&stringtype=unspecified&autosave=always",
                        List.of("IntervalStyle=sql_standard", "client_min_messages=error", "backslash_quote=off"),
                        (pool, url) -> PostgresQueue.builder(url).behindPooler(true)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("surroundings")
    void theWholeApiWorks(Surroundings given) throws Exception {
        Locale.setDefault(Locale.forLanguageTag(given.locale()));
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(given.jvmZone())));
        String options = "-c default_transaction_isolation=" + given.isolation().replace(" ", "\\ ") + " -c "
                + String.join(" -c ", given.serverSettings());
        String url = database.jdbcUrl() + "&" + given.driverOptions() + "&options=" + URLEncoder.encode(options, UTF_8);
        PoolLibrary.Settings settings = PoolLibrary.Settings.of(url, 8)
                .autoCommit(given.autoCommit())
                .initSql("SET TIME ZONE '" + given.sessionZone() + "'; COMMIT");
        String schema = database.newSchema();

        try (PoolLibrary.Opened pool = given.pool().open(settings);
                WorkQueue queue = given.build()
                        .from(pool.dataSource(), url)
                        .schema(schema)
                        .build()) {
            try (Connection connection = pool.dataSource().getConnection()) {
                connection.setAutoCommit(false);
                assertThat(
                                new Psql(pool.dataSource(), schema)
                                        .run(
                                                connection,
                                                "SELECT current_setting('transaction_isolation') || ', ' || current_setting('TimeZone')"))
                        .containsExactly(given.isolation() + ", " + given.sessionZone());
                connection.rollback();
                connection.setAutoCommit(given.autoCommit());
            }
            new WholeApiCheck(queue, pool.dataSource()).run();
        }
    }

    @AfterEach
    void restoreDefaults() {
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
    }

    private static Build onPool(UnaryOperator<DataSource> wrap) {
        return (pool, url) -> PostgresQueue.builder(wrap.apply(pool));
    }
}
