package dev.cordon.examples.uploads;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

@Repository
class Documents {
    record Document(long taskId, String status) {}

    private final JdbcClient sql;

    Documents(JdbcClient sql) {
        this.sql = sql;
    }

    long add(byte[] content) {
        return sql.sql("INSERT INTO documents (content) VALUES (?) RETURNING id")
                .param(content)
                .query(Long.class)
                .single();
    }

    Optional<Document> find(long id) {
        return sql.sql("SELECT task_id, status FROM documents WHERE id = ?")
                .param(id)
                .query(Document.class)
                .optional();
    }

    byte[] content(long id) {
        return sql.sql("SELECT content FROM documents WHERE id = ?")
                .param(id)
                .query((row, number) -> row.getBytes(1))
                .single();
    }

    void setTask(long id, long taskId) {
        sql.sql("UPDATE documents SET task_id = ? WHERE id = ?")
                .params(taskId, id)
                .update();
    }

    void setStatus(long id, String status) {
        sql.sql("UPDATE documents SET status = ? WHERE id = ?")
                .params(status, id)
                .update();
    }
}
