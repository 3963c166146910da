package dev.cordon.console.cli.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

class DatabaseUrlTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "postgres://app:secret@db:5433/shop                           | secret",
                "postgresql://app:p%40ss+w%2Frd@db:5433/shop?sslmode=require  | p@ss+w/rd",
                "postgres://app:p@s:s/w#r?d%@db:5433/shop                     | p@s:s/w#r?d%",
                "'postgres://db:5433/shop?user=app&password=a+b@c'            | a+b@c",
                "jdbc:postgresql://db:5433/shop?user=app&password=a%26b@c     | a&b@c",
                "jdbc:postgresql://app:secret@db:5433/shop                    | secret",
                "postgres://app@db:5433/shop                                  | from the environment"
            })
    void everyFormGivesTheDriverTheSameSettings(String input, String password) {
        DatabaseUrl url = DatabaseUrl.parse(input, "from the environment");

        assertThat(Driver.parseURL(url.jdbc(), null))
                .contains(
                        entry("PGHOST", "db"),
                        entry("PGPORT", "5433"),
                        entry("PGDBNAME", "shop"),
                        entry("user", "app"),
                        entry("password", password));
        assertThat(url).hasToString("db:5433/shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:p6spy:postgresql://db:5433/shop?user=app                        | db:5433/shop
            jdbc:postgresql:///shop?socketFactory=a.B&application_name=x&instance=p:r:i | localhost/shop
            jdbc:postgresql://db/shop?tunnel.port=22&ssl                         | db/shop
            jdbc:postgresql://?service=shop                                      | localhost/
            """)
    void aJdbcUrlReachesItsDriverAsTyped(String input, String location) {
        assertThat(DatabaseUrl.parse(input, null)).isEqualTo(new DatabaseUrl(input, location));
        assertThat(DatabaseUrl.parse(input, "a&b").jdbc()).isEqualTo(input + "&password=a%26b");
    }

    @Test
    void shortFormsAndListsOfHostsAreRead() {
        assertThat(DatabaseUrl.parse("postgres:///shop", null).location()).isEqualTo("localhost/shop");
        assertThat(DatabaseUrl.parse("jdbc:postgresql:shop", null).location()).isEqualTo("localhost/shop");
        assertThat(DatabaseUrl.parse("postgres://u@[::1]:5432,b/shop", null).location())
                .isEqualTo("[::1]:5432,b/shop");
    }
}
