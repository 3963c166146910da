package dev.cordon.manual;

import dev.cordon.Run;
import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;
import org.springframework.transaction.annotation.Transactional;

/** For docs/spring.md. */
class Bank {
    record Credit(long account, long cents) {}

    interface Accounts {
        void credit(Credit credit);

        void report();
    }

    private final Accounts accounts;

    Bank(Accounts accounts) {
        this.accounts = accounts;
    }

    @Transactional
    @TaskHandler("credit")
    void credit(Credit credit, Run.InTransaction transaction) {
        accounts.credit(credit);
        transaction.complete(); // the credit and the task's success commit together, or neither does
    }

    @TaskHandler("report")
    @Recurring(cron = "0 6 * * *", zone = "Europe/Rome") // or every = "6h", or afterEachRun = "${report.pause}"
    void report() {
        accounts.report();
    }
}
