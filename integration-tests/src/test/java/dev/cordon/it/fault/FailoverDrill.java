package dev.cordon.it.fault;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.support.TcpRelay;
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
 * crashes and refuses connections. The second stops answering without closing its connections, as a lost host does.
 */
final class FailoverDrill implements FaultDrill {
    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase first = env.closing(TestDatabase.embedded());
        EmbeddedDatabase second = env.closing(first.standby());
        EmbeddedDatabase third = env.closing(second.standby());
        TcpRelay toSecond = env.closing(new TcpRelay(second.jdbcUrl()));
        env.open(primaryOf(first.jdbcUrl(), second.jdbcUrl(), third.jdbcUrl()));
        env.startWorkers(3, primaryOf(first.jdbcUrl(), toSecond.jdbcUrl(), third.jdbcUrl()), List.of());

        env.pause(Duration.ofSeconds(2), 2000);
        first.crash();
        second.promote();
        env.report("After a crash, every worker was back at work in " + Units.time(env.awaitAllWorking()));

        env.pause(Duration.ofSeconds(2), 2000);
        toSecond.cutOff();
        second.crash();
        third.promote();
        env.report("After a silent loss, every worker was back at work in " + Units.time(env.awaitAllWorking()));

        env.verify();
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
