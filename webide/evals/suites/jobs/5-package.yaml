# A fix, a rename and a question in a package of several modules. No request names a file.
version: 1

projects:
  library:
    README.md: |
      # Lending

      Loans, fines and notices for a village library. Run the tests with `pytest`.
    lending/__init__.py: |
      from lending.desk import Desk
      from lending.members import Member

      __all__ = ["Desk", "Member"]
    lending/members.py: |
      from dataclasses import dataclass, field


      @dataclass
      class Member:
          name: str
          is_child: bool = False
          loans: list = field(default_factory=list)
    lending/rules.py: |
      from datetime import timedelta

      LOAN_DAYS = 23
      MOST_LOANS = 4


      def return_by(borrowed):
          return borrowed + timedelta(days=LOAN_DAYS)


      def may_borrow(member):
          return len(member.loans) < MOST_LOANS
    lending/loans.py: |
      from dataclasses import dataclass
      from datetime import date


      @dataclass
      class Loan:
          title: str
          due: date


      def days_late(loan, today):
          return max(0, (today - loan.due).days)
    lending/fines.py: |
      from lending.loans import days_late

      CENTS_A_DAY = 20
      MOST_CENTS = 500


      def fine(loan, today):
          """For one book, in cents. It never passes MOST_CENTS."""
          return min(MOST_CENTS, days_late(loan, today) * CENTS_A_DAY)


      def balance(member, today):
          """What a member owes for all of their books, in cents. Children pay nothing."""
          if member.is_child:
              return 0
          owed = 0
          for loan in member.loans:
              owed = fine(loan, today)
          return owed
    lending/notices.py: |
      from lending import loans


      def reminders(member, today):
          return [
              f"{loan.title} is {loans.days_late(loan, today)} days late."
              for loan in member.loans
              if loans.days_late(loan, today)
          ]
    lending/desk.py: |
      from lending import fines, rules
      from lending.loans import Loan


      class Desk:
          def __init__(self, today):
              self.today = today

          def lend(self, member, title):
              if not rules.may_borrow(member):
                  raise ValueError(f"{member.name} has too many books")
              member.loans.append(Loan(title, rules.return_by(self.today)))

          def statement(self, member):
              return f"{member.name} owes {fines.balance(member, self.today) / 100:.2f}"
    test_lending.py: |
      from datetime import date

      from lending import Desk, Member
      from lending.loans import Loan, days_late


      def test_an_early_book_is_not_late():
          assert days_late(Loan("Emma", date(2027, 5, 9)), date(2027, 5, 1)) == 0


      def test_statement():
          member = Member("Ada", loans=[Loan("Emma", date(2027, 5, 1))])
          assert Desk(date(2027, 5, 4)).statement(member) == "Ada owes 0.60"

cases:
  - name: package-fix
    kind: package
    window: 4096
    project: library
    bare: lending/fines.py
    turns: >-
      A member with two overdue books is only charged for one of them. Their balance should cover
      all of their books. Can you fix that?
    expect:
      - name: fines add up, with the limit for each book and none for children
        python: |
          from datetime import date
          from lending import Desk, Member
          from lending.loans import Loan
          desk = Desk(date(2027, 5, 10))
          loans = [Loan("A", date(2027, 5, 7)), Loan("B", date(2027, 1, 1)), Loan("C", date(2027, 6, 1))]
          members = [Member("Ada", loans=loans), Member("Kit", True, loans), Member("Bo")]
          said = [desk.statement(member) for member in members]
          assert said == ["Ada owes 5.60", "Kit owes 0.00", "Bo owes 0.00"], said

  - name: package-rename
    kind: package
    window: 4096
    project: library
    turns: Rename days_late to days_overdue everywhere.
    expect:
      - name: the old name is gone, and every caller works
        python: |
          from datetime import date
          from pathlib import Path
          import test_lending
          from lending import Member, notices
          from lending.loans import Loan, days_overdue
          for path in [*Path("lending").glob("*.py"), Path("test_lending.py")]:
              assert "days_late" not in path.read_text(), path
          loan, today = Loan("Emma", date(2027, 5, 1)), date(2027, 5, 4)
          assert days_overdue(loan, today) == 3
          (notice,) = notices.reminders(Member("Ada", loans=[loan]), today)
          assert notice == "Emma is 3 days late.", notice
          test_lending.test_an_early_book_is_not_late()
          test_lending.test_statement()

  - name: package-question
    kind: package
    window: 4096
    project: library
    turns: For how many days may a member keep a book, and which function works out the date it is due?
    expect:
      - reply_contains: ["23", return_by]
      - unchanged: [lending/rules.py, lending/desk.py, lending/loans.py, lending/fines.py, README.md]
