package dev.cordon.console.cli;

import dev.cordon.Death;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Lineup;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "deaths", description = "List the deaths of workers, and the task that they share.")
final class ListDeaths extends QueueCommand {
    @Mixin
    private Limit limit = new Limit(20, 1000);

    ListDeaths(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        Lineup lineup = Lineup.of(queue.deaths(), limit.rows());
        List<Death> deaths = lineup.deaths();
        cordon.report(deaths, () -> {
            if (deaths.isEmpty()) {
                terminal.say("No worker has died.");
            } else {
                Tables.deaths(deaths, queue.overview().takenAt()).print(terminal, 0);
                terminal.heading(lineup.verdict());
            }
        });
        return Cordon.OK;
    }
}
