"""Dispatch on the type of a program."""

from __future__ import annotations

from . import _programs as programs


class ProgramVisitor:
    """Pass a subclass to `Program.accept`. A method that is not overridden calls `visitProgram`."""

    def visitProgram(self, program: programs.Program) -> None:
        pass

    def visitBlock(self, program: programs.BlockProgram) -> None:
        self.visitProgram(program)

    def visitCall(self, program: programs.CallProgram) -> None:
        self.visitProgram(program)

    def visitCodeCopy(self, program: programs.CodeCopyProgram) -> None:
        self.visitProgram(program)

    def visitDoExchange(self, program: programs.DoExchangeProgram) -> None:
        self.visitProgram(program)

    def visitGetGlobalConsensus(self, program: programs.GetGlobalConsensusProgram) -> None:
        self.visitProgram(program)

    def visitGlobalExchange(self, program: programs.GlobalExchangeProgram) -> None:
        self.visitProgram(program)

    def visitIfElse(self, program: programs.IfElseProgram) -> None:
        self.visitProgram(program)

    def visitOnEveryTileSwitch(self, program: programs.OnEveryTileSwitchProgram) -> None:
        self.visitProgram(program)

    def visitOnTileExecute(self, program: programs.OnTileExecuteProgram) -> None:
        self.visitProgram(program)

    def visitOnTileSwitch(self, program: programs.OnTileSwitchProgram) -> None:
        self.visitProgram(program)

    def visitRepeat(self, program: programs.RepeatProgram) -> None:
        self.visitProgram(program)

    def visitRepeatWhile(self, program: programs.RepeatWhileProgram) -> None:
        self.visitProgram(program)

    def visitSans(self, program: programs.SansProgram) -> None:
        self.visitProgram(program)

    def visitSequence(self, program: programs.SequenceProgram) -> None:
        self.visitProgram(program)

    def visitSetLocalConsensus(self, program: programs.SetLocalConsensusProgram) -> None:
        self.visitProgram(program)

    def visitSetLocalConsensusFromVar(self, program: programs.SetLocalConsensusFromVarProgram) -> None:
        self.visitProgram(program)

    def visitStreamCopyBegin(self, program: programs.StreamCopyBeginProgram) -> None:
        self.visitProgram(program)

    def visitStreamCopyEnd(self, program: programs.StreamCopyEndProgram) -> None:
        self.visitProgram(program)

    def visitStreamCopyMid(self, program: programs.StreamCopyMidProgram) -> None:
        self.visitProgram(program)

    def visitSync(self, program: programs.SyncProgram) -> None:
        self.visitProgram(program)

    def visitSyncAns(self, program: programs.SyncAnsProgram) -> None:
        self.visitProgram(program)

    def visitUnknown(self, program: programs.UnknownProgram) -> None:
        self.visitProgram(program)

    def visitWriteUndef(self, program: programs.WriteUndefProgram) -> None:
        self.visitProgram(program)
