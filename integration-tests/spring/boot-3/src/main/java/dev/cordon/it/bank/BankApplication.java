package dev.cordon.it.bank;

import dev.cordon.Run;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.TaskHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/** Credits accounts, each exactly once. */
@SpringBootApplication
public class BankApplication {
    private final JdbcClient jdbc;
    private final Sandbox sandbox;

    record Credit(String accountName, long cents) {}

    BankApplication(JdbcClient jdbc, Sandbox sandbox) {
        this.jdbc = jdbc;
        this.sandbox = sandbox;
    }

    public static void main(String[] args) {
        SpringApplication.run(BankApplication.class, args);
    }

    @Transactional
    @TaskHandler("credit")
    void credit(Credit credit, Run.InTransaction transaction) throws InterruptedException {
        Credit clean = sandbox.call(BankApplication::clean, credit);
        jdbc.sql("UPDATE account SET cents = cents + ? WHERE name = ?")
                .params(clean.cents(), clean.accountName())
                .update();
        transaction.complete();
    }

    /** Runs in a child JVM, which has to find this class and Jackson inside the executable jar. */
    static Credit clean(Credit credit) {
        return new Credit(credit.accountName().strip(), credit.cents());
    }
}
