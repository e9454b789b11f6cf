#pragma once

#include "app/engine/store/stored.h"

#include <memory>

namespace belay::store {

/// One run of a statement. Values are bound in the order of its `?`s.
class Statement
{
public:
    /// What each database supplies.
    class Run
    {
    public:
        virtual ~Run() = default;
        virtual void bind(qint64 value) = 0;
        virtual void bind(const QByteArray& text) = 0;
        virtual bool next() = 0;
        [[nodiscard]] virtual qint64 integer(int column) const = 0;
        [[nodiscard]] virtual QByteArrayView bytes(int column) const = 0;
        /// In place of `next`, for a statement whose rows nobody reads.
        virtual void perform(const std::optional<Failure>& withoutRows) = 0;
    };

    explicit Statement(std::unique_ptr<Run> run) : m_run(std::move(run)) { }

    void bind(qint64 value) { m_run->bind(value); }
    void bind(const QByteArray& text) { m_run->bind(text); }
    void bind(const QString& text) { bind(text.toUtf8()); }
    void bindAll(const auto&... values) { (bind(values), ...); }
    void perform(const std::optional<Failure>& withoutRows = {}) { m_run->perform(withoutRows); }

    /// Moves to the next row; false after the last.
    bool next() { return m_run->next(); }
    // NULL reads as 0, or as no text.
    [[nodiscard]] qint64 integer(int column) const { return m_run->integer(column); }
    [[nodiscard]] QByteArrayView bytes(int column) const { return m_run->bytes(column); }
    [[nodiscard]] QString text(int column) const { return exactText(bytes(column)); }
    [[nodiscard]] Json json(int column) const { return readJson(bytes(column)); }

    template<class T>
    [[nodiscard]] T record(int column) const
    {
        return readRecord<T>(bytes(column));
    }

private:
    std::unique_ptr<Run> m_run;
};

/// A connection to the database that holds a store, made on first use. One thread at a time may use it, within
/// `attempt`. Its SQL is SQLite's, as far as postgres/dialect.cpp can put that in PostgreSQL's words.
class Database
{
public:
    /// A transaction that reads sees the store as it is at one moment.
    enum class Access { Write, Read };

    Database() = default;
    virtual ~Database() = default;
    Q_DISABLE_COPY_MOVE(Database)

    /// Statements are kept, so `sql` must not hold values.
    virtual Statement prepare(const std::string& sql) = 0;
    /// The same for a result that may be too large to hold, or that is not read to its end.
    virtual Statement stream(const std::string& sql) { return prepare(sql); }
    virtual void runScript(const std::string& sql) = 0;
    virtual void begin(Access access) = 0;
    virtual void commit() = 0;
    /// Only a file can be read in an earlier format: a backup, or a store that one has replaced.
    virtual bool hasTable(const QString& /*name*/) { return true; }

    /// In a transaction the statement may be held back until the next read or the commit, which then fails for it.
    void run(const std::string& sql, const auto&... values)
    {
        Statement statement = prepare(sql);
        statement.bindAll(values...);
        statement.perform();
    }

    /// The same for one that has to give a row.
    void require(const Failure& otherwise, const std::string& sql, const auto&... values)
    {
        Statement statement = prepare(sql);
        statement.bindAll(values...);
        statement.perform(otherwise);
    }

    /// The record that is the first value of the first row, if there is a row.
    template<class T>
    std::optional<T> find(const std::string& sql, const auto& key)
    {
        Statement row = prepare(sql);
        row.bind(key);
        return row.next() ? std::optional<T>(row.record<T>(0)) : std::nullopt;
    }

    /// The first value of the first row, or 0.
    qint64 integer(const std::string& sql, const auto&... values)
    {
        Statement row = prepare(sql);
        row.bindAll(values...);
        return row.next() ? row.integer(0) : 0;
    }

    /// Calls `work`. If it fails, any transaction that it began is rolled back.
    template<class T = Done, class Work>
    Result<T> attempt(const Work& work)
    {
        try {
            return work();
        } catch (const Failure& failure) {
            rollBack();
            return failure.verdict ? *failure.verdict : explain(failure);
        } catch (...) {
            rollBack();
            throw;
        }
    }

private:
    virtual void rollBack() noexcept = 0;
    [[nodiscard]] virtual Error explain(const Failure& failure) const = 0;
};

} // namespace belay::store
