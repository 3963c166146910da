package dev.cordon.it.bank;

import dev.cordon.Run;
import dev.cordon.spring.TaskHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/** Credits accounts, each exactly once. */
@SpringBootApplication
public class BankApplication {
    private final JdbcClient jdbc;

    record Credit(String accountName, long cents) {}

    BankApplication(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public static void main(String[] args) {
        SpringApplication.run(BankApplication.class, args);
    }

    @Transactional
    @TaskHandler("credit")
    void credit(Credit credit, Run.InTransaction transaction) {
        jdbc.sql("UPDATE account SET cents = cents + ? WHERE name = ?")
                .params(credit.cents(), credit.accountName())
                .update();
        transaction.complete();
    }
}
