package dev.cordon.examples.uploads;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Nothing here sets Cordon up: the starter does. */
@SpringBootApplication
public class Uploads {
    public static void main(String[] args) {
        SpringApplication.run(Uploads.class, args);
    }
}
