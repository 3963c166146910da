package dev.cordon.it.fault;

import dev.cordon.it.Relay;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two promotions of a synchronous standby, at default settings, with all three servers in the URL. The first primary
 * crashes and refuses connections. The second vanishes without a word, as a lost host does.
 */
final class FailoverDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        EmbeddedDatabase first = rig.closing(TestDatabase.embedded());
        EmbeddedDatabase second = rig.closing(first.standby());
        EmbeddedDatabase third = rig.closing(second.standby());
        Relay toSecond = rig.closing(new Relay(second.jdbcUrl()));
        rig.open(primaryOf(first.jdbcUrl(), second.jdbcUrl(), third.jdbcUrl()));
        rig.startWorkers(3, primaryOf(first.jdbcUrl(), toSecond.jdbcUrl(), third.jdbcUrl()), List.of());

        rig.pause(Duration.ofSeconds(2), 2000);
        first.crash();
        second.promote();
        rig.report("After a crash, every worker was back at work in " + Units.time(rig.awaitAllWorking()));

        rig.pause(Duration.ofSeconds(2), 2000);
        toSecond.cutOff();
        second.crash();
        third.promote();
        rig.report("After a silent loss, every worker was back at work in " + Units.time(rig.awaitAllWorking()));

        rig.audit();
    }

    static String primaryOf(String... urls) {
        return Stream.of(urls)
                .map(url -> URI.create(url.substring("jdbc:".length())).getAuthority())
                .collect(Collectors.joining(
                        ",",
                        "jdbc:postgresql://",
                        "/postgres?user=postgres&targetServerType=primary&sslmode=disable&gssEncMode=disable"));
    }
}
