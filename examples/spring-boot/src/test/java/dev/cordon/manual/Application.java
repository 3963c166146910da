package dev.cordon.manual;

import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Import;

@SpringBootConfiguration
@Import({Signups.class, Users.class})
class Application {}
